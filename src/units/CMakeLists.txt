trundle_part(units USES trundle_base)
