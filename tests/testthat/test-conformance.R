# Every estimator, on every form of the data and with every shared argument, against the
# same call on the dense matrix that the form stands for.

whole <- conformance_data()

response <- function(x) (sin(1:61) + whole[, 5])[rownames(x)]

# Returns call(f, ...), which calls f on `x` in a form. call(NULL) gives a function that
# applies a method to a result and to the rows of `new` in that form.
caller <- function(x, form, args, new) {
  on_new_rows <- function(method, result, streams = TRUE) {
    if (form$rows == "summarised" || (form$rows == "read" && !streams)) {
      return(unname(method(result, new)))
    }
    found <- method(result, form$store(new))
    unname(if (is.function(found)) drop(drain(function() as_rows(found()))) else found)
  }
  as_rows <- function(chunk) if (!is.null(chunk)) cbind(chunk)
  function(f, ..., .response = FALSE, .group = FALSE) {
    if (is.null(f)) {
      return(on_new_rows)
    }
    names <- colnames(x)
    by_name <- .response && (form$rows != "held" || !is.null(form$formula))
    data <- list(form$store(if (by_name) cbind(x, y = response(x)) else x))
    if (!is.null(form$formula)) {
      names <- setNames(names, names)[args$variables %||% TRUE]
      args$variables <- NULL
      terms <- sprintf(form$formula, paste(names, collapse = " + "))
      data <- c(list(reformulate(terms, if (.response) "y")), data)
    } else if (.response) {
      data$y <- if (by_name) "y" else unname(response(x))
    }
    if (.group) {
      data$group <- as.integer(sub("r", "", rownames(x))) %% 2L
    }
    withr::with_seed(1, suppressMessages(do.call(f, c(data, form$args, args, list(...)))))
  }
}

has_meaning <- function(estimator, form, setting, name) {
  needs <- c(setdiff(estimator$needs, "scaling"), setting$needs)
  lacks <- switch(form$rows, held = NULL, read = "rows", summarised = c("rows", "reading"))
  !any(needs %in% c(lacks, setdiff("scaling", estimator$needs))) && !name %in% estimator$refuses
}

without_scores <- function(numbers) {
  if ("scores" %in% names(numbers)) numbers["scores"] <- list(NULL)
  numbers
}

for (name in names(estimators)) {
  estimator <- estimators[[name]]
  expected <- lapply(setNames(nm = names(settings)), function(given) {
    setting <- settings[[given]]
    if (has_meaning(estimator, form(identity), setting, given)) {
      plain <- setting$plain(setting$spoil(whole))
      estimator$run(caller(plain, form(identity), setting$plain_args, whole))
    }
  })
  for (stored in names(forms)) {
    test_that(paste(name, "gives on", stored, "what it gives on the plain matrix"), {
      form <- forms[[stored]]
      for (package in form$package) skip_if_not_installed(package)
      for (given in names(settings)) {
        setting <- settings[[given]]
        x <- setting$spoil(whole)
        if (!form$gaps && anyNA(x)) {
          next
        }
        run <- function() estimator$run(caller(x, form, setting$args, whole))
        if (!has_meaning(estimator, form, setting, given)) {
          expect_error(run(), class = "loadstone_error_argument", label = given)
        } else if (form$rows == "held") {
          expect_equal(run(), expected[[given]], tolerance = 1e-7, label = given)
        } else {
          expect_equal(run(), without_scores(expected[[given]]), tolerance = 1e-7, label = given)
        }
      }
    })
  }
}

test_that("each argument means what its definition says, on dense and sparse data", {
  skip_if_not_installed("Matrix")
  x <- conformance_data()
  half <- colMeans(x) / 2
  clipped <- pmin(pmax(scale(x), -1.2), 1.2)
  for (store in list(identity, as_sparse)) {
    fit <- pca_fit(store(x), scale. = "binomial")
    expect_equal(fit$sdev, prcomp(x, scale. = sqrt(2 * half * (1 - half)))$sdev)
    fit <- pca_fit(store(x), scale. = TRUE, clip = 1.2)
    peer <- prcomp(clipped[], center = FALSE)
    expect_equal(c(fit$sdev, fit$total_variance), c(peer$sdev, sum(peer$sdev^2)))
    expect_same_up_to_sign(fit$x, peer$x, 1e-12)
    for (weights in list(rep(1, 61), uneven)) {
      fit <- pca_fit(store(with_gaps(x)), scale. = TRUE, missing = "mean", weights = weights)
      filled <- mean_filled(with_gaps(x), weights)
      expect_equal(fit$sdev^2, eigen(cov.wt(filled, weights, cor = TRUE)$cor)$values)
      expect_equal(predict(fit, store(with_gaps(x))), predict(fit, filled))
      expect_equal(fit$x, predict(fit, filled))
    }
    expect_equal(c(fit$n, fit$n_effective), c(60, sum(uneven)^2 / sum(uneven^2)))
  }
  expect_refusal(pca_fit(x * 3, scale. = "binomial"), '"v1".*0 to 2', "value")
})
