# Puts ${count} grains into the region "start".
fix fill all insert/pack seed 32452843 distributiontemplate sizes insert_every once overlapcheck yes all_in yes &
  maxattempt 500 particles_in_region ${count} region start
