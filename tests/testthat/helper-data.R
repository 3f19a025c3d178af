noise <- function(n, p) matrix(rnorm(n * p), n, p)

named <- function(x) `colnames<-`(x, paste0("v", seq_len(ncol(x))))

# Centred data whose standard deviations are exactly `sdev`.
planted <- function(n, p, sdev) {
  u <- qr.Q(qr(cbind(1, noise(n, length(sdev)))))[, -1L, drop = FALSE]
  v <- qr.Q(qr(noise(p, length(sdev))))
  u %*% (sdev * sqrt(n - 1) * t(v))
}

as_sparse <- function(x) {
  at <- which(x != 0 | is.na(x), arr.ind = TRUE)
  Matrix::sparseMatrix(
    at[, 1L],
    at[, 2L],
    x = as.double(x[at]),
    dims = dim(x),
    dimnames = dimnames(x)
  )
}

for_each_tile <- function(test) {
  on.exit(core_use_tile(length(core_tiles())))
  for (i in seq_along(core_tiles())) {
    test(core_use_tile(i))
  }
}

with_threads <- function(threads, code) withr::with_options(list(loadstone.threads = threads), code)

# The published moments of 70 schools (Chatterjee and Hadi, 2012).
schools <- function() {
  names <- c("achievement", "faculty", "peer", "school")
  cov <- matrix(0, 4, 4, dimnames = list(names, names))
  cov[upper.tri(cov, diag = TRUE)] <- c(
    5.164919723216,
    1.032548693380,
    1.173218421521,
    0.924443141891,
    0.961710860544,
    0.855253396697,
    0.972560541616,
    1.092775903386,
    0.929680659767,
    1.047630743516
  )
  means <- c(0.0191904285714, 0.0493832857143, 0.0463141428571, 0.0319064285714)
  list(cov = cov + t(cov) - diag(diag(cov)), center = setNames(means, names), n.obs = 70)
}

# Rows that have exactly the given moments.
rows_with <- function(moments) {
  p <- ncol(moments$cov)
  x <- planted(moments$n.obs, p, rep(1, p)) %*% chol(moments$cov)
  x + rep(moments$center, each = nrow(x))
}

# A source that hands out the given chunks.
chunk_source <- function(chunks) {
  i <- 0
  function() if ((i <<- i + 1) <= length(chunks)) chunks[[i]]
}

drain <- function(source) {
  chunks <- list()
  while (!is.null(chunk <- source())) {
    chunks <- c(chunks, list(chunk))
  }
  do.call(rbind, chunks)
}

# Tables that test a source: one with awkward names and an offset of 1e9 that
# drifts, and one with condition 1e10.
hard_tables <- function(n = 3000) {
  offset <- round(noise(n, 4) * 64) / 64 + 1e9 + outer(seq_len(n) %/% 500, 0:3)
  list(
    offset = stats::setNames(as.data.frame(offset), c("a b", "x) * (y", "drop; --", "d.e")),
    steep = as.data.frame(planted(n, 6, 10^seq(0, -10, by = -2)))
  )
}
