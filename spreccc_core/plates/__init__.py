"""A prediction or a hit to screens, plates, volumes and exports."""
