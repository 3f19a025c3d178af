# Rscript bench/report.R FOLDER: the table and chart of docs/performance.md, from targets.csv.
library(ggplot2)
folder <- commandArgs(trailingOnly = TRUE)[1L]
rows <- read.csv(file.path(folder, "targets.csv"))

duration <- function(seconds) {
  unit <- findInterval(seconds, c(1e-3, 1)) + 1L
  paste(signif(seconds * c(1e6, 1e3, 1)[unit], 3), c("\u00b5s", "ms", "s")[unit])
}

cells <- function(blas) {
  part <- rows[rows$blas == blas, ]
  part <- part[match(unique(rows$workload), part$workload), ]
  ratio <- signif(part$ratio, 2)
  peer <- paste(part$peer, duration(part$theirs))
  text <- sprintf("%s | %s | %s (%g)", duration(part$ours), peer, ratio, part$target)
  ifelse(is.na(part$ours), " | | ", text)
}

libraries <- unique(rows$blas)
columns <- do.call(paste, c(list(unique(rows$workload)), lapply(libraries, cells), sep = " | "))
writeLines(
  c(
    paste("| workload |", paste(libraries, "| peer | ratio (target) |", collapse = " ")),
    paste0("|---|", strrep("--:|", 3L * length(libraries))),
    sprintf("| %s |", columns)
  ),
  file.path(folder, "table.md")
)

# The chart leaves out the workloads whose peer is another call of this package.
rows <- rows[!grepl("pca_", rows$peer), ]
rows$workload <- factor(rows$workload, rev(unique(rows$workload)))
chart <- ggplot(rows, aes(.data$ratio, .data$workload, colour = .data$blas, shape = .data$blas)) +
  geom_vline(xintercept = 1, colour = "grey40") +
  geom_point(size = 2.5) +
  scale_x_log10(breaks = c(1, 2, 5, 10, 20, 50, 100, 200, 500), minor_breaks = NULL) +
  scale_colour_manual(values = c("#0072B2", "#D55E00")) +
  labs(x = "Times as fast as the fastest peer", y = NULL, colour = "BLAS", shape = "BLAS") +
  theme_minimal() +
  theme(legend.position = "top")
ggsave(file.path(folder, "speed.png"), chart, width = 8, height = 6, dpi = 110, bg = "white")
