trundle_part(model USES trundle_collision)
