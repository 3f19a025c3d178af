with_holes <- function(x, share) replace(x, runif(length(x)) < share, NA)

# Two traits, each measured by six items.
two_blocks <- cbind(rep(c(0.7, 0), each = 6), rep(c(0, 0.6), each = 6))

# Items of unit variance with these loadings.
draw_items <- function(n, pattern = two_blocks) {
  own <- noise(n, nrow(pattern)) * rep(sqrt(1 - rowSums(pattern^2)), each = n)
  tcrossprod(noise(n, ncol(pattern)), pattern) + own
}

two_factors <- cbind(c(0.85, 0.8, 0.75, 0.7, 0, 0, 0), c(0, 0, 0, 0.1, 0.7, 0.6, 0.6))
