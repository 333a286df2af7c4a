"""The Django project and the kernel. It knows nothing of research."""
