# What a comparison needs of a result, whichever tool made it:
#   loadings, scores  a column for each component; `scores` may be NULL
#   variances         of all the components that are known, or NULL
#   total             the total variance, or NA
#   phi               the correlations of rotated components, or NULL
#   principal         whether these are principal axes, which alone can tie
new_solution <- function(
  loadings,
  scores = NULL,
  variances = NULL,
  total = NA_real_,
  phi = NULL,
  principal = is.null(phi)
) {
  list(
    loadings = unclass(loadings),
    scores = scores,
    variances = unname(variances),
    total = total,
    phi = unname(phi),
    principal = principal && !is.null(variances)
  )
}

as_solution <- function(x, arg) {
  known <- intersect(class(x), names(solution_readers))
  solution <- if (length(known) > 0L) {
    solution_readers[[known[1L]]](check_format(x, arg))
  } else if (length(dim(x)) == 2L) {
    new_solution(read_loadings(x, arg))
  } else if (is.list(x)) {
    plain_list_solution(x)
  }
  loadings <- solution$loadings
  if (!is.matrix(loadings) || !is.numeric(loadings) || length(loadings) == 0L) {
    fail_argument(x, arg, "a fit, a decomposition, a rotated solution or a table of loadings")
  }
  solution
}

# Variances are taken relative to the first, so that no square overflows.
axes_solution <- function(loadings, scores, sdev, total = NULL) {
  unit <- max(sdev, .Machine$double.xmin)
  variances <- (sdev / unit)^2
  new_solution(loadings, scores, variances, if (is.null(total)) sum(variances) else total / unit^2)
}

uncorrelated <- function(loadings) diag(ncol(loadings))

psych_solution <- function(x, total, principal) {
  phi <- x[["Phi"]] %||% uncorrelated(x$loadings)
  variances <- if (principal) x$values else checked(core_pattern_variances(x$loadings, phi))
  new_solution(x$loadings, x[["scores"]], variances, total, phi, principal)
}

solution_readers <- list(
  loadstone = function(x) axes_solution(x$rotation, x[["x"]], x$sdev, x$total_variance),
  loadstone_rotation = function(x) {
    new_solution(x$loadings, x[["x"]], x$variance, x$pca$total_variance, x$phi)
  },
  prcomp = function(x) axes_solution(x$rotation, x[["x"]], x$sdev, x[["totalvar"]]),
  princomp = function(x) axes_solution(x$loadings, x$scores, x$sdev),
  rpca = function(x) axes_solution(x$rotation, x[["x"]], x$sdev, x[["var"]]),
  PCA = function(x) {
    held <- x$eig[, 1L]
    total <- 100 * held[[1L]] / x$eig[1L, 2L]
    new_solution(as.matrix(x$var$coord), as.matrix(x$ind$coord), held, total)
  },
  principal = function(x) psych_solution(x, sum(x$values), identical(x$rotation, "none")),
  fa = function(x) psych_solution(x, sum(x$e.values), FALSE),
  factanal = function(x) {
    phi <- checked(core_factor_correlations(x$loadings, x$correlation, x$uniquenesses))
    variances <- checked(core_pattern_variances(x$loadings, phi))
    new_solution(x$loadings, x[["scores"]], variances, nrow(x$loadings), phi)
  },
  GPArotation = function(x) new_solution(x$loadings, phi = x[["Phi"]] %||% uncorrelated(x$loadings))
)

# The results of svd(), eigen(), varimax() and their kin. A partial decomposition
# does not know the total variance.
plain_list_solution <- function(x) {
  holds <- function(field) is.numeric(x[[field]])
  if (holds("d") && (holds("v") || holds("vt"))) {
    v <- as.matrix(x[["v"]] %||% t(x[["vt"]]))
    rows <- if (holds("u")) NROW(x$u) else if (length(x) == 2L) length(x$d) else Inf
    whole <- length(x$d) >= min(rows, nrow(v))
    axes_solution(v, if (holds("u")) as.matrix(x$u), x$d, if (!whole) NA_real_)
  } else if (holds("values") && holds("vectors")) {
    total <- if (length(x$values) == NROW(x$vectors)) sum(x$values) else NA_real_
    new_solution(x$vectors, NULL, pmax(x$values, 0), total)
  } else if (holds("loadings") && holds("rotmat")) {
    phi <- checked(core_component_correlations(x$rotmat))
    if (ncol(phi) == NCOL(x$loadings)) new_solution(x$loadings, phi = phi)
  }
}

is_oblique <- function(solution) {
  !is.null(solution$phi) && any(abs(solution$phi[lower.tri(solution$phi)]) > 1e-6)
}
