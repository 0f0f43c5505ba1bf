trundle_part(base USES fmt::fmt TBB::tbb)
