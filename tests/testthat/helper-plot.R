# What the first layer with one of the given geoms draws.
drawn <- function(plot, geom = NULL) {
  is_wanted <- vapply(plot$layers, function(layer) inherits(layer$geom, geom %||% "Geom"), NA)
  ggplot2::layer_data(plot, which(is_wanted)[1L])
}

drawn_labels <- function(plot) drawn(plot, c("GeomTextRepel", "GeomText"))$label

# The names on a panel's vertical axis, from the top.
axis_names <- function(plot, panel = 1L) {
  rev(unname(unlist(ggplot2::ggplot_build(plot)$layout$panel_params[[panel]]$y$get_labels())))
}

example_data <- function(name, package) {
  testthat::skip_if_not_installed(package)
  home <- new.env()
  utils::data(list = name, package = package, envir = home)
  home[[name]]
}
