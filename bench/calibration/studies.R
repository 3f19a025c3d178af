# A study draws one sample and gives its share of rejections, hits or flags for each of its `rates`,
# which come with their promised range in per cent. Gaps cut its `runs` by the factor `saving`.
test <- c(0, 8)
interval <- c(90, 100)
limit <- c(3, 8)

# Calls `estimator` as the population's condition asks. Each run scales or not, at random.
analyse <- function(estimator, population, x, ..., weights = population$weights(nrow(x))) {
  estimator(x, ..., weights = weights, missing = population$missing, scale. = runif(1L) < 0.5)
}

covers <- function(lower, upper, truth) mean(lower <= truth & truth <= upper)

parallel_study <- function(population) {
  x <- population$spoil(population$rows(population$n, strength = 0))
  found <- analyse(pca_select, population, x, rank. = population$k, times = 19)
  found$k[["parallel"]] > 0
}

# Under a condition, half the runs give it to both groups, and half to the smaller alone.
group_study <- function(population) {
  sizes <- if (population$n > 100) c(60, 300) else c(50, 100)
  group <- rep(1:2, sizes)
  affected <- group == 1 | runif(1L) < 0.5
  x <- population$rows(sum(sizes))
  share <- if (all(affected)) population$gaps else min(1.5 * population$gaps, 0.5)
  x[affected, ] <- population$spoil(x[affected, ], share)
  weights <- population$weights(sum(sizes))
  if (!is.null(weights)) weights[!affected] <- 1
  k <- population$k
  found <- analyse(pca_compare_groups, population, x, group, k, times = 19, weights = weights)
  c(found$overall$p_value <= 0.05, mean(found$congruence$p_matched <= 0.05))
}

bootstrap_study <- function(population) {
  k <- population$k
  rotate <- if (runif(1L) < 0.5 || k > 2L) "none" else "varimax"
  x <- population$spoil(population$rows(population$n))
  boot <- analyse(pca_boot, population, x, k, rotate = rotate, times = 79)
  truth <- population$truth[[rotate]]
  pairs <- tucker_congruence(boot$loadings, truth)
  if (rotate != "none") truth <- truth[, pairs$perm]
  truth <- truth * rep(ifelse(colSums(truth * boot$loadings) < 0, -1, 1), each = nrow(truth))
  values <- population$truth$values
  c(
    covers(boot$lower, boot$upper, truth),
    covers(boot$eigenvalues$lower, boot$eigenvalues$upper, values),
    covers(boot$shares$lower, boot$shares$upper, values / nrow(truth))
  )
}

# Half the runs keep only k components. New rows are complete in half, and like the old in half.
outlier_study <- function(population) {
  k <- population$k
  x <- population$spoil(population$rows(population$n))
  fit <- if (runif(1L) < 0.5) {
    analyse(pca_top, population, x, k)
  } else {
    analyse(pca_fit, population, x, rank. = if (population$missing == "impute") k)
  }
  new <- population$rows(200L)
  new[1:100, ] <- population$spoil(new[1:100, ])
  flagged <- function(found) c(mean(found$t2 > found$t2_limit), mean(found$q > found$q_limit))
  c(flagged(pca_outliers(fit, k = k)), flagged(pca_outliers(fit, new, k = k)))
}

# The response is noise whose variance is one over its weight, as lm() assumes.
regression_study <- function(population) {
  n <- population$n
  weights <- population$weights(n + 50L)
  y <- population$deviates(n + 50L, 1L)[, 1L] / sqrt(if (is.null(weights)) 1 else weights)
  x <- population$spoil(population$rows(n + 50L))
  old <- seq_len(n)
  fit <- analyse(pca_regress, population, x[old, ], y[old], population$k, weights = weights[old])
  slopes <- confint(fit)[-1L, ]
  new <- predict(fit, x[-old, ], interval = "prediction", weights = weights[-old])
  c(
    mean(tidy(fit, "components")$p.value[-1L] <= 0.05),
    covers(slopes[, 1L], slopes[, 2L], 0),
    covers(new[, "lwr"], new[, "upr"], y[-old])
  )
}

studies <- list(
  parallel = list(run = parallel_study, runs = 400, saving = 2, rates = list(parallel = test)),
  groups = list(
    run = group_study,
    runs = 200,
    saving = 2,
    rates = list(groups = test, matched = test)
  ),
  bootstrap = list(
    run = bootstrap_study,
    runs = 120,
    saving = 2,
    rates = list(loadings = interval, eigenvalues = interval, shares = interval)
  ),
  outliers = list(
    run = outlier_study,
    runs = 100,
    saving = 1,
    rates = list(T2 = limit, Q = limit, `new T2` = limit, `new Q` = limit)
  ),
  regression = list(
    run = regression_study,
    runs = 200,
    saving = 1,
    rates = list(effects = test, slopes = interval, prediction = interval)
  )
)
