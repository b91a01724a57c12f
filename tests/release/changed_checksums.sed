# Maps each recorded checksum that covers light which a closed face stops to its current value.
# worlds/content.expected
s/0418c9f30c804968/d7893d2adb24b992/
s/2cb6606df55b877f/ca9d222614bea9db/
s/2cc2dc12ab8ea314/50b212a095969bf7/
s/47728a50dc4fc29e/2e3b32a1089feb6c/
s/7e6fe5ca093418d8/752f5c7ebeac6667/
s/9eacb41ff90025e5/99ef73fdaa66dd5e/
s/a753995cdc0a91d0/f7fd97e3e8f5fc94/
s/bb476b1691b7d395/5552b00b8004762d/
s/efdf256bb63fd7f9/9b076203e785d839/
s/f9da2e24c199ce56/2056d4a20a6831b4/
# commands.expected: the world of packs.md
s/24040e611e0ce5b9/71adba957123ecdb/
# commands.expected: the world of README.md, which is a new world from the current default preset
s/f4564dd51aeb61ca/c5d1038f0721bbb6/
