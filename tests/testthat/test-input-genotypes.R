withr::local_seed(1)
calls <- population_calls(603, 1100, gaps = 0.01)
calls[, 7] <- 2
calls[, 9] <- c(1, numeric(602))
genotypes <- as_genotypes(calls)

fit_calls <- function(x, ..., f = pca_top) {
  f(x, ..., scale. = "binomial", missing = "mean", constant = "drop")
}

test_that("a fileset is a matrix with names and subsets", {
  expect_equal(as.matrix(genotypes), calls)
  expect_identical(dimnames(genotypes), dimnames(calls))
  part <- genotypes[c(600:590, 3, 3), -(1:4)][-1, c("rs1000", "rs5")]
  expect_equal(as.matrix(part), calls[c(599:590, 3, 3), c(1000, 5)])
  expect_identical(part$variants$position, c(1000, 5))
  expect_identical(part$people$id, rownames(part))
  expect_identical(dim(as.matrix(genotypes[FALSE, ])), c(0L, 1100L))
  expect_output(print(part), "12 people at 2 variants")
  expect_refusal(genotypes[604, ], "1 to 603", "argument")
  expect_refusal(genotypes[, "rs0"], "no variant named \"rs0\"", "names")
  expect_refusal(genotypes[1], "two subscripts", "argument")
})

test_that("products on the calls equal those on doubles, at every width", {
  people <- c(603:520, 1:200, 5)
  weights <- c(0, runif(602))
  cases <- list(
    list(rows = TRUE, columns = TRUE),
    list(rows = TRUE, columns = 530:1, args = list(clip = 1.3, weights = weights)),
    list(rows = people, columns = -2, args = list(clip = 3))
  )
  for (case in cases) {
    args <- c(list(k = 2, precision = 1e-11, method = "krylov"), case$args)
    expected <- do.call(fit_calls, c(list(calls[case$rows, case$columns]), args))
    for_each_tile(function(tile) {
      fit <- do.call(pca_top, c(list(genotypes[case$rows, case$columns]), args))
      expect_same_rows(fit, expected)
      expect_equal(predict(fit, genotypes), predict(expected, calls), tolerance = 1e-9)
    })
  }
})

test_that("many people, many components and threads change nothing", {
  x <- population_calls(33001, 12, drift = 0.2, gaps = 0.01)
  many <- as_genotypes(x)
  expect_same_rows(pca_fit(many), fit_calls(x, f = pca_fit))
  fit <- pca_fit(genotypes[1:70, ])
  expect_within(fit$sdev, fit_calls(calls[1:70, ], f = pca_fit)$sdev, 1e-12 * fit$sdev[1])
  expect_orthonormal(fit$rotation)
  on_threads <- function(count) with_threads(count, pca_top(genotypes, 2, method = "krylov"))
  expect_identical(on_threads(1), on_threads(3))
})

test_that("variants that are worked on in several stretches give the same fit and residuals", {
  x <- population_calls(44, 2^17 + 4000, drift = 0.2)
  fit <- pca_top(as_genotypes(x), 2, precision = 1e-3, method = "krylov")
  exact <- fit_calls(x, f = pca_fit)
  expect_equal(fit$sdev, exact$sdev[1:2], tolerance = 1e-6)
  scaled <- scale(x[, names(fit$center)], fit$center, fit$scale)
  expect_equal(fit$x, scaled %*% fit$rotation)
  misses <- crossprod(scaled, fit$x) / rep(43 * fit$sdev^2, each = ncol(scaled)) - fit$rotation
  expect_equal(fit$residuals / sqrt(colSums(misses^2)), c(PC1 = 1, PC2 = 1), tolerance = 1e-4)
})

test_that("the defaults of genotypes hold in every function, and give way", {
  expect_false("rs7" %in% rownames(pca_top(genotypes, 2)$rotation))
  y <- rnorm(603)
  expect_equal(
    coef(pca_regress(genotypes[, 1:50], y, 2)),
    coef(fit_calls(calls[, 1:50], y, 2, f = pca_regress))
  )
  expect_same_fit(pca_top(genotypes, 2, scale. = FALSE), pca_top(calls, 2, missing = "mean"), 1e-6)
  expect_refusal(pca_top(genotypes, 2, missing = "fail"), "missing value in row", "value")
  fit <- pca_top(genotypes[, 1:50], 2)
  scored <- !is.na(predict(fit, genotypes, missing = "omit")[, 1])
  expect_identical(unname(scored), complete.cases(calls[, 1:50]))
})

test_that("plink2's own fileset gives the components of its exact PCA", {
  skip_if(!nzchar(Sys.which("plink2")), "plink2 is not installed")
  out <- tempfile("plink")
  plink <- function(...) system2("plink2", c(..., "--out", out, "--memory 640"), stdout = FALSE)
  plink("--bfile", write_plink(calls[, -7]), "--make-bed")
  plink("--bfile", out, "--pca 3 meanimpute")
  fit <- pca_top(pca_genotypes(out), 3)
  values <- scan(paste0(out, ".eigenval"), quiet = TRUE)
  expect_equal(fit$sdev^2 * 602 / 1099, values, tolerance = 1e-5)
  vectors <- as.matrix(read.table(paste0(out, ".eigenvec"))[3:5])
  expect_same_up_to_sign(fit$x / rep(fit$sdev * sqrt(602), each = 603), vectors, 1e-5)
})

test_that("another fileset is matched by id, with swapped alleles turned round", {
  fit <- pca_top(genotypes[1:500, 1000:1], 2, variables = -3, clip = 4)
  expected <- predict(fit, calls[501:603, ])
  order <- sample(1100)
  swapped <- order %% 3 == 0
  other <- calls[501:603, order]
  other[, swapped] <- 2 - other[, swapped]
  first <- ifelse(swapped, "G", "A")
  second <- ifelse(swapped, "A", "G")
  # An allele that was never seen has no name.
  first[order == 9] <- "0"
  batch <- as_genotypes(other, first, second)
  expect_equal(predict(fit, batch), expected)
  expect_equal(predict(fit, batch[, 1100:1]), expected)
  expect_equal(residuals(fit, batch), residuals(fit, calls[501:603, ]))
  expect_equal(
    predict(fit, batch[, -(1:99)], absent = "mean"),
    predict(fit, calls[501:603, -order[1:99]], absent = "mean")
  )
  second[order == 11] <- "T"
  expect_refusal(predict(fit, as_genotypes(other, first, second)), 'other alleles.*"rs11"', "value")
})

test_that("a damaged fileset is refused by file and cause", {
  damaged <- function(extension, change) {
    prefix <- write_plink(calls[1:9, 1:5])
    path <- paste0(prefix, extension)
    writeBin(change(readBin(path, "raw", 1e4)), path)
    pca_genotypes(prefix)
  }
  more <- function(line) function(bytes) c(bytes, charToRaw(line))
  expect_refusal(damaged(".bed", function(x) x[-18]), "bed.* has 17.*18.*cut short", "value")
  expect_refusal(damaged(".bed", function(x) replace(x, 3, raw(1))), "bed.*person-major", "value")
  expect_refusal(damaged(".bed", function(x) raw()), "bed.* does not start", "value")
  expect_refusal(damaged(".bim", more("1 a 0 1 A C\n")), "6 variants of its .bim", "value")
  expect_refusal(damaged(".fam", function(x) rep(x, 2)), "18 people of its .fam", "value")
  expect_refusal(damaged(".fam", more("a b\n")), "fam.* six columns.*line 10", "value")
  expect_refusal(damaged(".bim", function(x) raw()), "bim.*empty", "value")
  expect_refusal(pca_genotypes(tempfile()), "no file .*bed", "value")

  # Within the last byte, only the calls beyond the last person show that some are not listed.
  prefix <- write_plink(calls[1:11, 1:20])
  writeLines(readLines(paste0(prefix, ".fam"))[-3], paste0(prefix, ".fam"))
  expect_refusal(pca_genotypes(prefix), "bed.* more people than the 10 of its .fam", "value")

  opened <- as_genotypes(calls[1:9, 1:5])
  table <- as_table(opened)
  writeBin(as.raw(c(0x6c, 0x1b, 1)), opened$file$path)
  expect_refusal(pca_fit(opened), "cut short", "value")
  expect_refusal(table_matrix(table), "has just changed", "value")
})

test_that("a mutated fileset gives a result or a classed error", {
  prefix <- write_plink(calls[1:11, 1:6])
  paths <- paste0(prefix, c(".bed", ".bim", ".fam"))
  sound <- lapply(paths, readBin, "raw", 1e4)
  reference <- pca_fit(pca_genotypes(prefix))
  marks <- c(charToRaw("\t\n\r \"'#{}-.0e\\"), as.raw(c(0, 0x80, 0xff)))
  mutations <- list(
    function(x, at) replace(x, at, as.raw(sample(0:255, 1))),
    function(x, at) replace(x, at, sample(marks, 1)),
    function(x, at) append(x, sample(marks, sample(3, 1), TRUE), at),
    function(x, at) x[-at],
    function(x, at) x[seq_len(at - 1)],
    function(x, at) c(x, x[at:length(x)])
  )
  outcomes <- vapply(1:240, function(trial) {
    files <- sound
    bytes <- files[[trial %% 3 + 1]]
    files[[trial %% 3 + 1]] <- sample(mutations, 1)[[1]](bytes, sample(length(bytes), 1))
    Map(writeBin, files, paths)
    tryCatch(
      {
        opened <- pca_genotypes(prefix)
        values <- c(pca_top(opened, 1)$x, predict(reference, opened, absent = "mean"))
        if (all(as.matrix(opened) %in% c(0:2, NA), is.finite(values))) "result" else "wrong"
      },
      loadstone_error = function(error) "refusal",
      warning = conditionMessage
    )
  }, "")
  expect_identical(sort(unique(outcomes)), c("refusal", "result"))
})

test_that("a raw matrix is read as its numbers", {
  x <- replace(calls[1:40, 10:30], is.na(calls[1:40, 10:30]), 255)
  bytes <- array(as.raw(x), dim(x), dimnames(x))
  expect_same_rows(pca_fit(bytes), pca_fit(x))
  across <- function(x) pca_top(x, 2, observations = "columns", variables = 30:2)
  expect_same_rows(across(bytes), across(x))
  expect_refusal(pca_fit(as.raw(1:3)), "numeric matrix", "type")
})
