test_that("rotated loadings and scores agree with a converged psych::principal()", {
  skip_if_not_installed("psych")
  items <- na.omit(psych::bfi[1:25])
  rotated <- pca_rotate(pca_fit(items, scale. = TRUE), 5)
  peer <- psych::principal(items, 5, eps = 1e-15)
  expect_same_up_to_sign(rotated$loadings, unclass(peer$loadings), 1e-6)
  expect_same_up_to_sign(rotated$x, peer$scores, 1e-5)
  expect_equal(rotated$communality, peer$communality)
  expect_true(pca_compare(rotated, peer)$same)
})

test_that("each rotation is its peer's, and its parts fit together", {
  skip_if_not_installed("GPArotation")
  fit <- pca_fit(mtcars, scale. = TRUE)
  a <- fit$rotation[, 1:3] %*% diag(fit$sdev[1:3])
  converged <- varimax(a, eps = 1e-15)$loadings[]
  peers <- list(
    varimax = converged,
    promax = promax(converged)$loadings[],
    quartimax = GPArotation::quartimax(a, normalize = TRUE, eps = 1e-7)$loadings[],
    oblimin = GPArotation::oblimin(a, normalize = TRUE, eps = 1e-7)$loadings[]
  )
  for (method in names(peers)) {
    rotated <- pca_rotate(fit, 3, method)
    order <- tucker_congruence(rotated$loadings, peers[[method]])$perm
    expect_same_up_to_sign(rotated$loadings, peers[[method]][, order], 1e-5, method)
    expect_equal(a %*% rotated$rotmat, rotated$loadings)
    expect_equal(cov(rotated$x), rotated$phi)
    expect_equal(
      tcrossprod(rotated$x, rotated$loadings),
      tcrossprod(fit$x[, 1:3], fit$rotation[, 1:3])
    )
    expect_equal(predict(rotated, mtcars[11:1]), rotated$x)
    expect_equal(sum(rotated$variance), sum(a^2))
    expect_false(is.unsorted(-rotated$variance))
    expect_true(all(apply(rotated$loadings, 2, function(v) v[which.max(abs(v))] > 0)))
  }
  raw <- pca_rotate(fit, 3, normalize = FALSE)$loadings
  expect_equal(tucker_congruence(raw, varimax(a, FALSE, 1e-15)$loadings[])$tucker_value, 1)
})

test_that("varimax leaves a stationary start, on every tile", {
  r <- kronecker(matrix(c(0.7, 0.21, 0.21, 0.7), 2), matrix(1, 3, 3)) + diag(0.3, 6)
  criterion <- function(l) sum(apply(l^2 / rowSums(l^2), 2, function(s) mean(s^2) - mean(s)^2))
  a <- pca_rotate(pca_cov(r), 2, "none")$loadings
  turned <- function(angle) {
    criterion(a %*% matrix(c(cos(angle), sin(angle), -sin(angle), cos(angle)), 2))
  }
  best <- max(vapply(seq(0, pi / 2, length.out = 721), turned, 1))
  for_each_tile(function(tile) {
    expect_within(criterion(pca_rotate(pca_cov(r), 2)$loadings), best, 1e-9)
  })
})

test_that("Procrustes rotation finds a planted turn, by name", {
  withr::local_seed(1)
  fit <- pca_cov(Harman74.cor)
  target <- pca_rotate(fit, 4, "none")$loadings %*% qr.Q(qr(noise(4, 4)))
  expect_equal(pca_rotate(fit, target = target[24:1, ])$loadings, target, ignore_attr = TRUE)
  expect_refusal(pca_rotate(fit, 3, target = target), "4 columns", "value")
  expect_refusal(pca_rotate(fit, 3, "procrustes"), "target", "argument")
  expect_refusal(pca_rotate(fit, 3, "system"), "varimax", "argument")
  expect_refusal(pca_rotate(fit, 25), "1 to 24", "argument")
})

test_that("a rotation prints sorted with a cut-off, tidies, draws and compares with a table", {
  rotated <- pca_rotate(pca_cov(Harman74.cor), 4)
  expect_output(print(rotated), "communality\nSentenceCompletion +0.85 +0.77\n")
  expect_equal(tidy(rotated)$value, c(t(rotated$loadings)))
  table <- data.frame(
    test = rownames(rotated$loadings),
    round(rotated$loadings[, 4:1], 2),
    row.names = NULL
  )
  result <- pca_compare(rotated, table[24:1, ])
  expect_identical(result$loadings$perm, 4:1)
  expect_gt(result$loadings$tucker_value, 0.9999)
  expect_refusal(
    pca_compare(rotated, replace(table, cbind(2, 3), NA)),
    '"Cubes", column "RC3"',
    "value"
  )
  skip_if_not_installed("ggplot2")
  expect_setequal(ggplot2::autoplot(rotated)$data$loading, c(rotated$loadings))
})
