harman <- Harman74.cor$cov

# The lines of a file that holds a correlation matrix as a paper might print it.
typed <- function(r, triangle, diagonal, labels, gaps, drop_empty = FALSE, other = "") {
  p <- nrow(r)
  cells <- sub("0.", ".", formatC(r, 3, format = "f"), fixed = TRUE)
  cells[] <- paste0(sub("-", "\u2212", cells), ifelse(abs(r) > 0.4, "**", ""))
  cells[if (triangle == "lower") upper.tri(r) else lower.tri(r)] <- other
  diag(cells) <- diagonal
  cells <- rbind(seq_len(p), cells)
  if (drop_empty) {
    cells <- cells[, if (triangle == "lower") -p else -1]
  }
  if (labels) {
    cells <- cbind(c("Variable", paste0(seq_len(p), ". ", rownames(r))), cells)
  }
  lines <- apply(cells, 1, paste, collapse = ",")
  if (gaps) {
    append(c(lines, strrep(",", ncol(cells) - 1)), strrep(",", ncol(cells) - 1), 3)
  } else {
    lines
  }
}

test_that("every typed form of Harman's table gives the published eigenvalues", {
  skip_if_not_installed("readr")
  skip_if_not(l10n_info()[["UTF-8"]])
  forms <- expand.grid(
    triangle = c("lower", "upper"),
    diagonal = c("1", "", "\u2014"),
    labels = c(TRUE, FALSE),
    gaps = c(TRUE, FALSE),
    drop_empty = c(TRUE, FALSE),
    other = c("", "NA", "0"),
    stringsAsFactors = FALSE
  )
  forms <- subset(forms, !drop_empty | (labels & diagonal != "1" & other != "0"))
  path <- withr::local_tempfile()
  for (i in seq_len(nrow(forms))) {
    writeLines(do.call(typed, c(list(harman), forms[i, ])), path)
    tables <- list(read.csv(path), if (i %% 7 == 0) readr::read_csv(path, show_col_types = FALSE))
    for (table in Filter(Negate(is.null), tables)) {
      fit <- pca_cov(table)
      expect_within(fit$sdev[1:4]^2, c(8.135, 2.096, 1.693, 1.502), 5e-4, toString(forms[i, ]))
      expect_identical(rownames(fit$rotation), if (forms$labels[i]) rownames(harman))
    }
  }
})

test_that("numeric triangles, row names and mangled headers are read", {
  expected <- pca_cov(cov(state.x77))
  upper <- cov(state.x77) * upper.tri(diag(8), diag = TRUE)
  forms <- list(
    upper,
    t(upper),
    replace(upper, upper == 0, NA),
    data.frame(upper),
    data.frame(name = factor(rownames(upper)), cov(state.x77)[, 8:1], row.names = NULL),
    data.frame(number = 1:8, name = rownames(upper), unname(upper))
  )
  expect_equal(pca_cov(cbind(unname(t(upper)) / 1e10, NA))$sdev, expected$sdev / 1e5)
  for (form in forms) {
    expect_same_fit(pca_cov(form), expected)
  }
  expect_equal(pca_cov(matrix(c(NA, 0.6, NA, NA), 2))$sdev^2, c(1.6, 0.4))
  expect_equal(
    pca_cov(matrix(c("1", "- 0,6", "", "1"), 2))$rotation[, 1],
    c(1, -1) / sqrt(2),
    ignore_attr = TRUE
  )
})

test_that("an ambiguous table is refused with the cell", {
  table <- data.frame(
    name = c("a", "b", "c"),
    a = c("1", ".3", ".2"),
    b = c("", "1", ".4"),
    c = c("", "", "1")
  )
  for (text in c("(.85)", "1,234", ".3 .4", "n.s.", "<.01")) {
    table$b[3] <- text
    expect_refusal(pca_cov(table), 'Cannot read.*row "c", column "b"', "value")
  }
  table$b[3] <- ""
  expect_refusal(pca_cov(table), 'no value in row "c", column "b"', "value")
  table$b <- c(".5", "1", ".4")
  expect_refusal(pca_cov(table), "not symmetric", "value")
  expect_refusal(pca_cov(cbind(table[1], M = 4:6, SD = 2, table[-1])), '"M" and "SD"', "value")
  expect_refusal(pca_cov(matrix(c(NA, 45, NA, NA), 2)), "45.*beyond 1", "value")
})

test_that("the faulty cell of a full matrix is named, and rounding between mirrors is averaged", {
  full <- cor(USArrests)
  changed <- function(value, mirror) {
    full["Rape", "Assault"] <- value
    full["Assault", "Rape"] <- mirror
    full
  }
  expect_refusal(pca_cov(changed(0.3, 0.6)), 'row "Rape", column "Assault" is 0.3, .*0.6', "value")
  expect_refusal(pca_cov(changed(1.2, 1.2)), '1.2 in row "Rape", column "Assault"', "value")
  expect_equal(
    pca_cov(changed(0.6 + 2e-9, 0.6 - 2e-9))$sdev^2,
    eigen(changed(0.6, 0.6))$values,
    tolerance = 1e-13
  )
})
