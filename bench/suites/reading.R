# Reading a fit, beside the tools that are used for it, at a usual size and at ten times that.

named_data <- function(n, p) {
  x <- dense_data(n, p) + matrix(rnorm(n * p), n)
  dimnames(x) <- list(paste0("r", seq_len(n)), paste0("v", seq_len(p)))
  x
}

against_factoextra <- function(n, p, part, peer) {
  fit <- pca_fit(named_data(n, p), scale. = TRUE)
  list(
    ours = function() tidy(fit, part),
    peers = list(factoextra = function() peer(fit)),
    check = function(ours, peer) close_to(ours$cos2, c(t(peer$cos2)))
  )
}

against_dimdesc <- function(n, p) {
  x <- named_data(n, p)
  data <- data.frame(outcome = x[, 1L] + rnorm(n), age = rnorm(n), batch = gl(4L, 1L, n))
  fit <- pca_fit(x, scale. = TRUE)
  theirs <- FactoMineR::PCA(
    data.frame(x, data),
    quanti.sup = p + 1:2,
    quali.sup = p + 3L,
    graph = FALSE
  )
  # Only the supplementary columns are described, as by ours.
  described <- data.frame(theirs$ind$coord, data)
  list(
    ours = function() pca_associate(fit, data, k = 3L),
    peers = list(condes = function() {
      lapply(1:3, function(j) FactoMineR::condes(described[c(j, 6:8)], 1L, proba = 1))
    }),
    check = function(ours, peer) close_to(ours$r2[1L], peer[[1L]]$quanti["outcome", 1L]^2)
  )
}

against_psych <- function(n, p, published = FALSE) {
  x <- named_data(n, p)
  if (published) {
    x <- cor(x)
  }
  list(
    ours = function() pca_adequacy(x, n = if (published) n),
    peers = list(psych = function() {
      r <- if (published) x else cor(x)
      c(psych::KMO(r)$MSA, psych::cortest.bartlett(r, n)$chisq)
    }),
    check = function(ours, peer) close_to(c(ours$kmo, ours$bartlett$statistic) / peer, c(1, 1))
  )
}

# Both plots are made and drawn. The check is that their first layers have as many rows.
against_fviz <- function(n, ours, peer) {
  fit <- pca_fit(named_data(n, 25L), scale. = TRUE)
  group <- gl(3L, 1L, n)
  drawing <- function(make) {
    function() {
      grDevices::pdf(NULL)
      on.exit(grDevices::dev.off())
      print(make(fit, group))
    }
  }
  rows <- function(plot) nrow(ggplot2::layer_data(plot))
  list(
    ours = drawing(ours),
    peers = list(factoextra = drawing(peer)),
    check = function(ours, peer) rows(ours) == rows(peer)
  )
}

reading_at <- function(n) {
  plot <- function(ours, peer) function() against_fviz(n, ours, peer)
  workloads <- list(
    contributions = function() {
      against_factoextra(200L, n / 2, "contributions", factoextra::get_pca_var)
    },
    "row contributions" = function() {
      against_factoextra(n, 25L, "row_contributions", factoextra::get_pca_ind)
    },
    associate = function() against_dimdesc(n, 25L),
    adequacy = function() against_psych(n, 25L),
    "adequacy of a matrix" = function() against_psych(n, n / 80, published = TRUE),
    "plot scores" = plot(
      function(fit, group) ggplot2::autoplot(fit, colour = group, ellipse = TRUE),
      function(fit, group) {
        factoextra::fviz_pca_ind(fit, geom = "point", habillage = group, addEllipses = TRUE)
      }
    ),
    "plot biplot" = plot(
      function(fit, group) ggplot2::autoplot(fit, "biplot"),
      function(fit, group) factoextra::fviz_pca_biplot(fit, label = "var", repel = TRUE)
    ),
    "plot circle" = plot(
      function(fit, group) ggplot2::autoplot(fit, "circle"),
      function(fit, group) factoextra::fviz_pca_var(fit, repel = TRUE)
    ),
    "plot contributions" = plot(
      function(fit, group) ggplot2::autoplot(fit, "contributions", choices = 1L),
      function(fit, group) factoextra::fviz_contrib(fit, "var")
    ),
    "plot scree" = plot(
      function(fit, group) ggplot2::autoplot(fit, "scree"),
      function(fit, group) factoextra::fviz_eig(fit, ncp = 25L)
    )
  )
  stats::setNames(workloads, paste0(names(workloads), ", size ", n))
}

reading <- c(reading_at(2000L), reading_at(20000L))
