# Rotations and comparisons beside GPArotation and psych. GPArotation stops at a
# gradient of 1e-5 from one start; ours goes to 1e-9 from two.
clustered_fit <- function(p, k) {
  pattern <- diag(k)[rep_len(seq_len(k), p), ] * 0.7 + noise(p, k) * 0.1
  scores <- noise(500, k) + stats::rnorm(500) * 0.5
  pca_top(tcrossprod(scores, pattern) + noise(500, p) * 0.7, k, scale. = TRUE)
}

alike_loadings <- function(ours, peer) tucker_congruence(ours, peer)$tucker_value > 0.9999

against_gpa <- function(p, k, method) {
  fit <- clustered_fit(p, k)
  loadings <- pca_rotate(fit, k, "none")$loadings
  peer <- getExportedValue("GPArotation", method)
  list(
    ours = function() pca_rotate(fit, k, method)$loadings,
    peers = list(GPArotation = function() unclass(peer(loadings, normalize = TRUE)$loadings)),
    check = alike_loadings
  )
}

tables <- list(
  "oblimin 25 x 5" = function() against_gpa(25, 5, "oblimin"),
  "oblimin 250 x 10" = function() against_gpa(250, 10, "oblimin"),
  "geominQ 25 x 5" = function() against_gpa(25, 5, "geominQ"),
  "geominQ 250 x 10" = function() against_gpa(250, 10, "geominQ"),
  "infomaxT 250 x 10" = function() against_gpa(250, 10, "infomaxT"),
  "pca_cov and oblimin, Harman74" = function() {
    list(
      ours = function() pca_rotate(pca_cov(Harman74.cor), 4, "oblimin", FALSE)$loadings,
      peers = list(psych = function() {
        unclass(psych::principal(Harman74.cor$cov, 4, rotate = "oblimin")$loadings)
      }),
      check = alike_loadings
    )
  },
  "pca_compare 2,500 x 10" = function() {
    a <- clustered_fit(2500, 10)
    b <- clustered_fit(2500, 10)
    list(
      ours = function() pca_compare(a, b)$loadings$matrix,
      peers = list("psych, svd" = function() {
        svd(crossprod(a$rotation, b$rotation))
        psych::factor.congruence(a$x, b$x)
        psych::factor.congruence(a$rotation, b$rotation, 15)
      }),
      check = close_to
    )
  }
)
