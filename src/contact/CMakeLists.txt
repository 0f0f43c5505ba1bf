trundle_part(contact USES trundle_state)
