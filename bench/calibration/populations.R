# Populations of unit-variance items with known components. Two thirds of the items measure one
# trait and the rest another, but for "tied" and "near", where each has half.
trait_loadings <- function(p, structure) {
  halves <- structure %in% c("tied", "near")
  first <- seq_len(p) <= if (halves) p / 2 else 2 * p / 3
  second <- switch(structure, tied = 0.7, near = 0.63, 0.6)
  uneven <- rep_len(c(1.1, 0.9), p)
  cbind(0.7 * first, second * !first) * uneven
}

five_point_cuts <- qnorm(c(0.1, 0.3, 0.6, 0.85))

# The covariance of two such answers whose traits correlate r, by Mehler's expansion.
five_point_covariance <- function(r) {
  hermite <- list(0 * five_point_cuts, dnorm(five_point_cuts))
  total <- 0
  for (j in 1:60) {
    total <- total + sum(hermite[[2L]])^2 / j * r^j
    following <- (five_point_cuts * hermite[[2L]] - sqrt(j - 1) * hermite[[1L]]) / sqrt(j)
    hermite <- list(hermite[[2L]], following)
  }
  total
}

five_point_variance <- local({
  shares <- diff(c(0, pnorm(five_point_cuts), 1))
  sum(shares * (0:4)^2) - sum(shares * 0:4)^2
})

true_solutions <- function(correlation, k) {
  found <- eigen(correlation, symmetric = TRUE)
  values <- found$values[seq_len(k)]
  loadings <- found$vectors[, seq_len(k)] %*% diag(sqrt(values))
  list(values = values, none = loadings, varimax = pca_rotate(pca_cov(correlation), 2)$loadings)
}

new_population <- function(design) {
  size <- as.integer(strsplit(design[["size"]], "x")[[1L]])
  p <- size[2L]
  kind <- design[["data"]]
  condition <- design[["condition"]]
  loadings <- trait_loadings(p, design[["structure"]])
  correlation <- tcrossprod(loadings)
  if (kind == "five") correlation <- five_point_covariance(correlation) / five_point_variance
  diag(correlation) <- 1
  deviates <- function(n, width) {
    matrix(if (kind == "heavy") rt(n * width, 5) * sqrt(3 / 5) else rnorm(n * width), n)
  }
  gaps <- switch(condition, pairwise = , impute = 0.2, impute50 = 0.5, 0)
  k <- if (design[["structure"]] == "excess") 4L else 2L
  list(
    n = size[1L],
    k = k,
    truth = true_solutions(correlation, k),
    gaps = gaps,
    missing = if (gaps > 0) sub("50", "", condition) else "fail",
    is_costly = gaps > 0,
    deviates = deviates,
    # With `strength` 0 the items have nothing in common.
    rows = function(n, strength = 1) {
      common <- strength * loadings
      own <- deviates(n, p) * rep(sqrt(1 - rowSums(common^2)), each = n)
      x <- tcrossprod(deviates(n, 2L), common) + own
      if (kind == "five") x[] <- findInterval(x, five_point_cuts) / sqrt(five_point_variance)
      x
    },
    # A row keeps at least one value.
    spoil = function(x, share = gaps) {
      lost <- array(runif(length(x)) < share, dim(x))
      replace(x, lost & rowSums(lost) < p, NA)
    },
    weights = function(n) if (condition == "weights") rlnorm(n)
  )
}
