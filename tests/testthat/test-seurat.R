test_that("scaling and clipping give the components of ScaleData() and RunPCA()", {
  skip_if_not_installed("Seurat")
  withr::local_seed(1)
  counts <- cell_counts(80, 400)
  counts[1:3, ] <- diag(20, 3, 400)
  cells <- Seurat::NormalizeData(Seurat::CreateSeuratObject(as_sparse(counts)), verbose = FALSE)
  genes <- rownames(cells)[1:70]
  fit <- pca_top(cells, 5, variables = genes, scale. = TRUE, clip = 10)

  scaled <- Seurat::ScaleData(cells, features = genes, verbose = FALSE)
  peer <- Seurat::RunPCA(scaled, features = genes, npcs = 5, tol = 1e-12, verbose = FALSE)[["pca"]]
  expect_equal(fit$sdev, Seurat::Stdev(peer), tolerance = 1e-9)
  expect_same_up_to_sign(fit$x, Seurat::Embeddings(peer), 1e-5)
  expect_same_up_to_sign(fit$rotation, Seurat::Loadings(peer)[genes, ], 1e-5)
  expect_gt(max(abs(pca_top(cells, 5, variables = genes, scale. = TRUE)$sdev - fit$sdev)), 1e-4)

  cells <- Seurat::FindNeighbors(pca_store(cells, fit), dims = 1:5, verbose = FALSE)
  cells <- suppressWarnings(Seurat::RunUMAP(cells, dims = 1:5, n.epochs = 11, verbose = FALSE))
  expect_identical(dim(Seurat::Embeddings(cells, "umap")), c(400L, 2L))
  expect_identical(dim(cells[["RNA_snn"]]), c(400L, 400L))
})
