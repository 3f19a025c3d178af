inference <- list(
  # The peer is the fit of the same data without gaps, so the ratio is what imputing costs.
  "impute 500 x 10,000, 1% gaps, rank 10" = function() {
    complete <- dense_data(500, 10000)
    x <- replace(complete, runif(length(complete)) < 0.01, NA)
    list(
      ours = function() pca_fit(x, missing = "impute", rank. = 10),
      peers = list("no gaps" = function() pca_fit(complete, rank. = 10)),
      check = function(ours, peer) close_to(ours$sdev[1:10], peer$sdev[1:10], 0.01),
      target = c(0, 0)
    )
  }
)
