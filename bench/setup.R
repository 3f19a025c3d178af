# What every benchmark starts with.
library(loadstone)
options(loadstone.threads = 2)
for (file in Sys.glob("bench/lib/*.R")) {
  source(file)
}
