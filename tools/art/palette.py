"""Every colour in the art. A ramp is six shades, from a cool shadow to a warm highlight."""

Colour = tuple[int, int, int, int]
Ramp = tuple[Colour, ...]

CLEAR: Colour = (0, 0, 0, 0)


def make_ramp(shades: str, alpha: int = 255) -> Ramp:
    codes = [bytes.fromhex(shade) for shade in shades.split()]
    return tuple((code[0], code[1], code[2], alpha) for code in codes)


STONE = make_ramp("4f4c53 6a6669 7f7a7a 8c8785 9c968f b3ada1")
WARM_STONE = make_ramp("524a49 6e645f 857a71 95897d a5998a bdb19e")
PALE_STONE = make_ramp("5a5860 7e7b7e 949190 a29e9a b1aca5 c7c1b6")
SLATE = make_ramp("2c3140 3d4456 4c5568 576175 667184 7f8a9b")
BASALT = make_ramp("211f27 302d36 3d3942 48434b 565057 6b6468")
OBSIDIAN = make_ramp("110d1c 1a142b 251b3c 32234f 4d3573 8265b0")
LAVA = make_ramp("7a1a0c b82c0c e04a0c f77a14 ffb02e ffe27a")
LIMESTONE = make_ramp("857f77 a59e91 bab3a2 c6bfad d3ccb9 e4ddca")
MARBLE = make_ramp("9d9ca6 bdbbc0 d5d2d2 e4e1dd eeebe5 f9f7f1")
SANDSTONE = make_ramp("96744c b5935f c8a970 d4b77e dfc58e edd9a8")
RED_ROCK = make_ramp("6b3427 8c462e a55837 b56740 c47a4c d8976a")
BRICK = make_ramp("5e2c28 803a2f 984734 a9553c b96546 cc7d59")
ROOF = make_ramp("58262a 853631 a84833 bd5a39 cf7044 e38f5c")
PLASTER = make_ramp("9c9082 bdb09c dbceb6 e6dac3 eee4cf f8f0df")
WHITE = make_ramp("d2d2d2 e6e6e6 f4f4f4 f8f8f8 fbfbfb ffffff")
COAT = make_ramp("b8b4bc ccc9ce dedcde eae9e9 f4f4f3 ffffff")
WOOL = make_ramp("b4ada8 cfc8c0 dfd9d0 eae5dc f3efe6 fcfaf3")

SOIL = make_ramp("50372c 694a34 7e5a3d 8c6645 9d754f b38b60")
MUD = make_ramp("2f2422 40302a 4d3a2f 584335 664f3e 84705c")
CLAY = make_ramp("74707c 8b8790 9b979d a5a0a4 b1abac c3bcb8")
SAND = make_ramp("b09362 c9ad78 d9c089 e1ca94 ead5a2 f4e4ba")
RED_SAND = make_ramp("8c4a2c ad6034 bf7040 c87b47 d28953 e0a06c")
SNOW = make_ramp("a3b4d0 c3d1e6 d6e0ee e1e8f3 e9eef6 f6f9fc")
ICE = make_ramp("6392c8 7cabdb 92bee6 a1caed bbdcf5 e6f5fd")
THIN_ICE = make_ramp("6392c8 7cabdb 92bee6 a1caed bbdcf5 e6f5fd", 190)
WATER = make_ramp("1f5c94 266ba3 2b77ae 3081b6 4396c6 74b9dc", 185)

GRASS = make_ramp("376130 497835 588a39 63953d 70a143 88b552")
BLADES = make_ramp("2f5a2d 3c6e31 4f8536 6ca340 8cbb50 b2d26c")
DRY_GRASS = make_ramp("6e6634 8a7e3d 9e9046 a99a4d b5a657 cbbc70")
DRY_BLADES = make_ramp("63582e 7d6f37 998942 bba855 d4c06b ebdc93")
MOSS = make_ramp("2b4a2b 395e2e 487032 547c35 668d3b 83a44b")
LITTER = make_ramp("3a3a24 47472a 50582d 596432 776c36 968041")
STRAW = make_ramp("6b4c24 94702f b38c3b c6a047 d8b558 ebcf7c")
CACTUS = make_ramp("244a33 2f6139 3c7740 4b8b46 64a254 e9e3b0")

OAK_BARK = make_ramp("453024 5b402a 705133 81603b 937046 a98657")
BIRCH_BARK = make_ramp("35302f 736c67 c2bcb0 d9d4c7 e8e4d8 f6f3ea")
PINE_BARK = make_ramp("2b1d1b 3f2922 533527 62402d 734d35 8a6042")
ACACIA_BARK = make_ramp("3a3231 514743 665a52 75685d 86786a 9c8e7c")
CHERRY_BARK = make_ramp("2a1a20 3e252b 513034 603b3c 734a47 97695c")
PALM_BARK = make_ramp("4d3a29 6b5236 856a43 977b4e a98e5d c0a776")
OAK = make_ramp("5e3f27 8a6035 a57742 b4854b c29457 d3a96b")
BIRCH = make_ramp("8a7250 b59b6b ccb47f d8c18c e2ce9b eeddb1")
PINE = make_ramp("3b271d 593b27 6e4a2f 7b5535 89613d 9c744b")
ACACIA = make_ramp("63301f 8f4728 aa5a30 b96637 c67542 d88c55")
CHERRY = make_ramp("80504e b07a70 c99386 d5a192 dfb0a0 ecc5b5")
PALM = make_ramp("6b5030 967645 b19054 bf9e5f cbac6d dbc085")

OAK_LEAVES = make_ramp("2f5f2e 3d7532 4d8936 619c3b 7ab045 9bc559")
BIRCH_LEAVES = make_ramp("3f6a2e 558233 6d9a39 86ad41 a1c04e c0d56a")
PINE_LEAVES = make_ramp("1e4436 27553c 326643 40784a 548b53 70a263")
ACACIA_LEAVES = make_ramp("3a5426 4d6a29 62802e 779333 8fa63e abbb55")
CHERRY_LEAVES = make_ramp("a5557f c56f97 dd8bad eca5bf f6c1d1 fee3e8")
PALM_LEAVES = make_ramp("1f562f 2a6e33 388638 4b9c3d 68b247 90c95c")
AUTUMN_LEAVES = make_ramp("7a2e22 a34322 c45e23 db7c29 eb9d36 f6c253")

COAL = make_ramp("15141b 1e1d25 292831 34333d 494853 6d6c78")
RUST = make_ramp("6b4436 95634a b9835f d19f78 e6bd97 f7dfc2")
IRON = make_ramp("5d626f 888e99 adb2b9 c1c5c9 d5d8d9 f0f1ee")
DARK_IRON = make_ramp("1f1e26 2e2d37 403e49 524f59 6a666e 8d888c")
COPPER = make_ramp("64301f 93492a b86236 cd7642 e08f56 f6b885")
GOLD = make_ramp("8a5518 bb7f1e dfa62b eebd3a f8d55c fff2ad")
DIAMOND = make_ramp("1c6478 2590a3 39bac4 62d8d6 9cefe6 eafffb")

RED = make_ramp("701828 a82230 d8353a f25548 ff8c70 ffd0b8")
GREEN = make_ramp("145c44 1c8a52 2fb862 5adb7a 9cf2a2 e2ffdc")
BLUE = make_ramp("1e3490 2a52c4 3c7ce8 5ca6f8 98d0ff e0f4ff")
VIOLET = make_ramp("44228a 6634b8 8c50dc b074f0 d2a4fc f4e2ff")
AMBER = make_ramp("8c3e14 c4621a ec8c24 fcb43c ffd870 fff6c8")
DAYLIGHT = make_ramp("a89c88 d2c6a8 f0e4c2 fbf1d4 fff9e6 ffffff")
GLASS = make_ramp("6f98ac 94bccb b4d6df cbe5ea e0f1f3 f8feff")
