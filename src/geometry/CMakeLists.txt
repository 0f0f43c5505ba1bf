trundle_part(geometry USES trundle_language)
