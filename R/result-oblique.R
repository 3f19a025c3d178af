# Fits whose scores are correlated, or have other variances than `sdev` says, carry their
# `score_covariance`. The loadings of a sparse fit are not orthogonal either.

# The fields of such a fit, from the core's notes or else from the scores.
correlated_fields <- function(notes, fit, input) {
  names <- dimnames(fit$rotation)
  k <- ncol(fit$rotation)
  fields <- list()
  if (!is.null(notes$structure)) {
    fields$score_covariance <- matrix(notes$score_covariance, k, k, dimnames = names[c(2L, 2L)])
    fields$structure <- matrix(notes$structure, ncol = k, dimnames = names)
  }
  # The polychoric eigenvalues are those of traits, of which the answers show only a part.
  if (identical(input$correlation, "polychoric") && !is.null(fit[["x"]])) {
    weights <- input$table$weights %||% rep.int(1, input$table$n)
    used <- weights > 0
    fields$score_covariance <- stats::cov.wt(fit$x[used, , drop = FALSE], weights[used])$cov
  }
  fields
}

# The standard deviations of the first k scores.
score_sd <- function(fit, k) {
  sd <- if (is.null(fit$score_covariance)) fit$sdev else sqrt(diag(fit$score_covariance))
  unname(sd[seq_len(k)])
}

# An orthonormal `basis` of the first k loadings, and the `dual` vectors, which rebuild a row
# from its scores. For orthogonal loadings, both are the loadings.
loading_span <- function(fit, k) {
  loadings <- fit$rotation[, seq_len(k), drop = FALSE]
  span <- if (is.null(fit$structure)) list(loadings, loadings) else checked(core_span(loadings))
  lapply(stats::setNames(span, c("basis", "dual")), `dimnames<-`, dimnames(loadings))
}
