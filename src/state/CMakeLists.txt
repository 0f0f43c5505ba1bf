trundle_part(state USES trundle_model)
