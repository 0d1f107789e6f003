"""Two cat card games between laptops, with no server and provably fair hands."""
