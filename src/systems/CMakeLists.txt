trundle_part(systems USES trundle_backends)
