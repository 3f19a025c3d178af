skip_if_not_installed("SeuratObject")
withr::local_seed(1)
counts <- as_sparse(cell_counts())
logs <- log1p(counts)
is_current <- utils::packageVersion("SeuratObject") >= "5.0.0"

with_logs <- function(x, genes = seq_len(nrow(logs))) {
  if (is_current) {
    SeuratObject::SetAssayData(x, layer = "data", new.data = logs[genes, ])
  } else {
    SeuratObject::SetAssayData(x, slot = "data", new.data = logs[genes, ])
  }
}

test_that("Seurat objects give their normalised layer, and take a fit back", {
  expected <- pca_top(logs, 3, observations = "columns", scale. = TRUE)
  # The first has the assay class of the version at hand, and the second always the old one.
  for (assay in list(counts, SeuratObject::CreateAssayObject(counts))) {
    cells <- suppressWarnings(SeuratObject::CreateSeuratObject(assay))
    expect_refusal(pca_top(cells, 3), "no log-normalised.*NormalizeData", "value")
    cells <- with_logs(cells)
    cells[["ADT"]] <- with_logs(SeuratObject::CreateAssayObject(counts[1:9, ]), 1:9)
    fit <- pca_top(cells, 3, scale. = TRUE)
    expect_same_rows(fit, expected)
    expect_equal(predict(fit, cells), fit$x)
    expect_equal(pca_top(cells, 1, assay = "counts")$center, Matrix::rowMeans(counts))
    expect_equal(pca_top(cells, 1, assay = c("RNA", "counts"))$center, Matrix::rowMeans(counts))
    expect_refusal(pca_top(cells, 3, assay = "SCT"), "counts, data, RNA, ADT", "argument")

    cells <- expect_silent(pca_store(cells, fit))
    expect_equal(SeuratObject::Embeddings(cells, "pca"), fit$x, ignore_attr = TRUE)
    expect_equal(SeuratObject::Stdev(cells, "pca"), fit$sdev)
    cells <- expect_silent(pca_store(cells, pca_top(cells, 2, assay = "ADT"), name = "adt_pca"))
    expect_identical(SeuratObject::DefaultAssay(cells[["adt_pca"]]), "ADT")
    expect_identical(rownames(SeuratObject::Loadings(cells[["adt_pca"]])), rownames(logs)[1:9])
  }
  if (is_current) {
    cells <- with_logs(SeuratObject::CreateSeuratObject(counts))
    cells[["RNA"]] <- split(cells[["RNA"]], f = rep(c("a", "b"), 75))
    expect_refusal(pca_top(cells, 3), "JoinLayers", "value")
  }
})
