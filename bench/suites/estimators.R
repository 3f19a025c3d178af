# The robust, sparse and polychoric estimators against the packages that offer them.

against_hubert <- function(n, p) {
  x <- dense_data(n, p)
  shifted <- seq_len(n / 10)
  x[shifted, ] <- x[shifted, ] + 5
  list(
    ours = function() pca_robust(x, 5),
    peers = list(PcaHubert = function() rrcov::PcaHubert(x, 5, mcd = FALSE)),
    check = function(ours, peer) {
      !any(ours$kept[shifted]) && min(svd(crossprod(ours$rotation, peer@loadings))$d) > 0.98
    },
    target = 10
  )
}

# The answers differ by method, so ours must hold at least the adjusted variance of the peer's
# loadings, cut to the same number.
against_sparse <- function(n, p, nonzero, peers, target) {
  x <- dense_data(n, p)
  list(
    ours = function() pca_sparse(x, 5, nonzero),
    peers = lapply(peers, function(peer) function() peer(x)),
    check = function(ours, peer) {
      cut <- apply(peer$loadings, 2, function(v) v * (rank(-abs(v)) <= nonzero))
      scores <- scale(x, scale = FALSE) %*% sweep(cut, 2, sqrt(colSums(cut^2)), "/")
      sum(ours$sdev^2) >= sum(diag(qr.R(qr(scores)))^2) / (n - 1)
    },
    target = target
  )
}

estimators <- list(
  "pca_robust 5,000 x 50, k = 5" = function() against_hubert(5000, 50),
  "pca_robust 20,000 x 200, k = 5" = function() against_hubert(20000, 200),
  "pca_sparse 2,000 x 200, k = 5, 20 loadings" = function() {
    spca <- function(x) elasticnet::spca(x, 5, rep(20, 5), sparse = "varnum")
    against_sparse(2000, 200, 20, list(spca = spca), 500)
  },
  "pca_sparse 200 x 5,000, k = 5, 50 loadings" = function() {
    rspca <- function(x) sparsepca::rspca(x, 5, verbose = FALSE)
    against_sparse(200, 5000, 50, list(rspca = rspca), 10)
  },
  "polychoric PCA of bfi" = function() {
    items <- psych::bfi[1:25]
    list(
      ours = function() pca_fit(items, correlation = "polychoric", missing = "pairwise"),
      peers = list(polychoric = function() psych::polychoric(items, correct = 0)),
      check = function(ours, peer) close_to(ours$sdev^2, eigen(peer$rho)$values, 1e-3),
      target = 30
    )
  }
)
