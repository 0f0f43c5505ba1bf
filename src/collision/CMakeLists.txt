trundle_part(collision USES trundle_language)
