return { depends = { "sandbox" } }
