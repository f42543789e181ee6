# usage: peer.R FILE TARGET MODE, where MODE is absorbed (the peer), levels (also each level's effect) or full (no absorbing)
suppressMessages({ library(data.table); library(fixest) })
arguments <- commandArgs(trailingOnly = TRUE)
mode <- arguments[3]
setDTthreads(0)
setFixest_nthreads(0)
data <- fread(arguments[1])
columns <- function(prefix) paste(grep(prefix, names(data), value = TRUE), collapse = " + ")
formula <- as.formula(paste(arguments[2], "~", columns("^x"), if (mode == "full") "+" else "|", columns("^f")))
fit <- if (arguments[2] == "z") feglm(formula, data, family = binomial, vcov = "iid") else feols(formula, data, vcov = "iid")
slopes <- grep("^x", names(coef(fit)), value = TRUE)
cat(sprintf("%s %.12g %.12g\n", slopes, coef(fit)[slopes], se(fit)[slopes]), sep = "")
if (mode == "levels") {
  effects <- fixef(fit, notes = FALSE)
  for (name in names(effects)) {
    levels <- sort(names(effects[[name]]), method = "radix")
    cat(sprintf("%s[T.%s] %.12g\n", name, levels[-1], effects[[name]][levels[-1]] - effects[[name]][levels[1]]), sep = "")
  }
}
