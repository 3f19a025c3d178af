SANITIZE = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
CXX17 = clang++ $(SANITIZE) -shared-libasan
CXX17FLAGS = -O1 -gline-tables-only
