trundle_part(core USES fmt::fmt TBB::tbb)
