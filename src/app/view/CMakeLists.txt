trundle_part(view USES trundle_results)
