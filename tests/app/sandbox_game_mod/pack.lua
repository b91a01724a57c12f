pack.item { name = "wheat", tile = "thatch" }
