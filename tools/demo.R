# Installs the package and analyses arrest rates in the 50 states of the USA.
source("tools/install.R")
install_checkout()
library(loadstone)

fit <- pca_fit(USArrests, scale. = TRUE)
print(fit)
cat("\n")
print(pca_compare(fit, prcomp(USArrests, scale. = TRUE)))
cat("\n")
print(pca_select(USArrests, scale. = TRUE))
