trundle_part(formats USES trundle_base trundle_units)
