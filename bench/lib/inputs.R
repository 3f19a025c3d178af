noise <- function(n, p) matrix(rnorm(n * p), n, p)

# A rank-50 signal whose j-th factor has weight 1 / j, noise of standard
# deviation 0.5, and column means in (-10, 10).
dense_data <- function(n, p) {
  noise(n, 50) %*%
    (noise(50, p) / seq_len(50)) +
    0.5 * noise(n, p) +
    rep(runif(p, -10, 10), each = n)
}

# Standard deviations that fall evenly over `digits` orders of magnitude.
graded_data <- function(n, p, digits, rank = min(n, p)) {
  short <- min(n, p)
  mixing <- 10^seq(0, -digits, length.out = rank) * t(qr.Q(qr(noise(short, rank))))
  x <- noise(max(n, p), rank) %*% mixing
  if (n >= p) x else t(x)
}

# log1p counts from 30 groups of unequal size, each with its own rate in each column.
sparse_data <- function(n, p, entries) {
  group <- sample(30, n, replace = TRUE, prob = 1 / seq_len(30))
  level <- rgamma(p, 2, 2)
  rows <- lapply(seq_len(p), function(j) {
    rate <- rgamma(30, 2, 2)[group]
    count <- min(n %/% 2, rpois(1, level[j] * entries / p))
    candidates <- sample.int(n, min(n, 3 * count), useHash = 6 * count <= n)
    sort(candidates[order(rexp(length(candidates)) / rate[candidates])[seq_len(count)]])
  })
  methods::new(
    methods::getClass("dgCMatrix", where = asNamespace("Matrix")),
    i = unlist(rows) - 1L,
    p = c(0L, cumsum(lengths(rows))),
    Dim = as.integer(c(n, p)),
    x = log1p(1 + rpois(sum(lengths(rows)), 1))
  )
}
