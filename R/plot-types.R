# The builder of each type of figure that a result has, the default first.
figure_builders <- function(object, arguments = list()) {
  of_scores <- lapply(
    list(scores = scores_figure, biplot = biplot_figure, pairs = pairs_figure),
    scores_builder
  )
  of_axes <- c(of_scores, loadings = loadings_figure, circle = circle_figure)
  builders <- list(
    loadstone = c(
      of_axes,
      contributions = contributions_figure,
      scree = scree_figure,
      outlier_contributions = outlier_terms_figure
    ),
    loadstone_adequacy = list(msa = adequacy_figure),
    loadstone_moments = list(heatmap = moments_figure),
    loadstone_rotation = of_axes,
    loadstone_selection = list(scree = selection_figure),
    loadstone_outliers = list(distances = outliers_figure),
    loadstone_association = list(heatmap = association_figure),
    loadstone_comparison = list(heatmap = comparison_figure),
    loadstone_congruence = list(heatmap = congruence_figure),
    loadstone_groups = list(congruence = groups_figure),
    loadstone_bootstrap = list(
      loadings = boot_loadings_figure,
      eigenvalues = boot_values_builder("eigenvalues", "Eigenvalue"),
      shares = boot_values_builder("shares", "Share of total variance")
    )
  )
  if (inherits(object, c("loadstone_regression", "loadstone_regressions"))) {
    return(regression_builders(regressions_in(object)[[1L]], arguments))
  }
  kind <- intersect(class(object), names(builders))[1L]
  builders <- builders[[kind]]
  of_rows <- any(names(arguments) %in% c("data", "colour", "shape", "label", "ellipse", "newdata"))
  first <- if (!of_rows) {
    switch(kind, loadstone = if (is.null(object[["x"]])) "scree", loadstone_rotation = "loadings")
  }
  builders[union(first, names(builders))]
}

regressions_in <- function(object) {
  if (inherits(object, "loadstone_regressions")) unclass(object) else list(object)
}

colour_aliases <- c("color", "group")

# What any type of a result's figures takes.
figure_arguments <- function(object) {
  takes <- unlist(lapply(figure_builders(object), function(build) names(formals(build))[-1L]))
  unique(c("type", takes, if ("colour" %in% takes) colour_aliases))
}

result_figure <- function(object, arguments) {
  arguments <- name_unnamed(arguments, is.character, "type")
  unknown <- !rlang::names2(arguments) %in% figure_arguments(object)
  do.call(check_no_dots, arguments[unknown], quote = TRUE)
  names(arguments)[names(arguments) %in% colour_aliases] <- "colour"
  if (anyDuplicated(names(arguments))) {
    fail("argument", "{.arg {names(arguments)[duplicated(names(arguments))]}} is given twice.")
  }
  type <- arguments[["type"]]
  arguments$type <- NULL
  if (inherits(object, c("loadstone_regression", "loadstone_regressions"))) {
    return(regression_figure(regressions_in(object), type, arguments))
  }
  build_chosen(object, figure_builders(object, arguments), type, "type", arguments)
}

# Numbers with no name go to the arguments of the default type, in turn.
ggplot_of <- function(object, arguments) {
  takes <- names(formals(figure_builders(object)[[1L]]))[-1L]
  draw_ggplot(result_figure(object, name_unnamed(arguments, is.numeric, takes)))
}

base_plot_of <- function(object, arguments) {
  own <- rlang::names2(arguments) %in% c("", figure_arguments(object))
  draw_base(result_figure(object, arguments[own]), arguments[!own])
  invisible(object)
}

# Gives `names`, in turn, to the arguments that have none and pass `test`.
name_unnamed <- function(arguments, test, names) {
  names(arguments) <- rlang::names2(arguments)
  unnamed <- utils::head(
    which(!nzchar(names(arguments)) & vapply(arguments, test, NA)),
    length(names)
  )
  names(arguments)[unnamed] <- names[seq_along(unnamed)]
  arguments
}

# A vector is titled as the user wrote it: `iris$Species` gives "Species".
with_legend_titles <- function(arguments, call) {
  for (arg in intersect(names(arguments), c("colour", colour_aliases, "shape"))) {
    written <- call[[arg]]
    if (rlang::is_call(written, c("$", "[["))) {
      written <- written[[3L]]
    }
    if (length(arguments[[arg]]) > 1L) {
      title <- if (rlang::is_string(written)) {
        written
      } else if (is.language(written)) {
        rlang::as_label(written)
      }
      attr(arguments[[arg]], "legend") <- if (isTRUE(!startsWith(title %||% "..", ".."))) {
        title
      } else {
        arg
      }
      attr(arguments[[arg]], "arg") <- arg
    }
  }
  arguments
}

# ggfortify takes what is unknown here, and constants for `colour` and `shape`.
is_for_ggfortify <- function(object, arguments) {
  if (!inherits(object, "prcomp") || !isNamespaceLoaded("ggfortify")) {
    return(FALSE)
  }
  names <- names(name_unnamed(arguments, is.character, "type"))
  own <- names %in% figure_arguments(object)
  is_constant <- function(value) length(value) == 1L && !value %in% colnames(arguments[["data"]])
  constants <- vapply(arguments[names %in% c("colour", "shape")], is_constant, NA)
  all(names[own] %in% c("data", "colour", "shape", "label", "choices")) &&
    (!all(own) || any(constants))
}

ggfortify_plot <- function(fit, arguments) {
  if (!is.null(arguments[["choices"]])) {
    arguments[c("x", "y")] <- check_plane(arguments$choices, ncol(fit$rotation))
    arguments$choices <- NULL
  }
  class(fit) <- "prcomp"
  do.call(function(...) ggplot2::autoplot(fit, ...), arguments)
}
