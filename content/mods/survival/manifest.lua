return { description = "Gather, craft and stay alive.", depends = { "sandbox" } }
