# usage: shapes.R FILE TASK. Prints "name estimate error" for the coefficients that Fullrank's must agree with.
suppressMessages(library(data.table))
arguments <- commandArgs(trailingOnly = TRUE)
setDTthreads(0)
data <- if (arguments[2] == "parquet") nanoparquet::read_parquet(arguments[1]) else fread(arguments[1], stringsAsFactors = TRUE)
show <- function(table) {
  slopes <- table[intersect(c("x1", "x5", "x9"), rownames(table)), , drop = FALSE]
  if (!anyNA(slopes)) cat(sprintf("%s %.12g %.12g\n", rownames(slopes), slopes[, 1], slopes[, 2]), sep = "")
}
path <- function(family) {
  suppressMessages(library(glmnet))
  every_level <- lapply(Filter(is.factor, data), contrasts, contrasts = FALSE)
  x <- Matrix::sparse.model.matrix(y ~ ., data, contrasts.arg = every_level)[, -1]
  invisible(cv.glmnet(x, data$y, family = family, nlambda = 50))
}
switch(arguments[2],
  lm = show(coef(summary(lm(y ~ ., data)))),
  glm = show(coef(summary(glm(y ~ ., binomial, data)))),
  lasso = invisible(glmnet::glmnet(as.matrix(data[, -1]), data$y, lambda = 0.1, standardize = FALSE)),
  path = path("gaussian"),
  "logistic-path" = path("binomial"),
  clustered = {
    fixest::setFixest_nthreads(0)
    fit <- fixest::feols(y ~ x1 + x2 + x3 + x4 + x5 + x6 | f1 + f2, data, cluster = ~f1, ssc = fixest::ssc(K.fixef = "full"))
    show(fixest::coeftable(fit))
  },
  absorbed = {
    fixest::setFixest_nthreads(2)
    show(fixest::coeftable(fixest::feols(y ~ x1 + x2 | worker + firm, data, vcov = "iid")))
  },
  parquet = {
    fixest::setFixest_nthreads(0)
    show(fixest::coeftable(fixest::feols(y ~ x1 + x2 + x3 + x4 + x5 + x6 | f1 + f2 + f3 + f4 + f5 + f6, data, vcov = "iid")))
  },
  ordinal = show(coef(summary(ordinal::clm(factor(answer) ~ x1 + x2 + x3 + x4 + x5 + x6 + f1 + f2 + f3 + f4, data = data)))),
  cox = show(coef(summary(survival::coxph(survival::Surv(days, ended) ~ x1 + x2 + x3 + x4 + x5 + x6 + f1 + f2 + f3 + f4, data)))[, c(1, 3)]),
  mixed = show(coef(summary(lme4::lmer(y ~ x1 + (1 | student) + (1 | lecturer) + (1 | department), data)))),
  multinom = invisible(nnet::multinom(kind ~ x1 + x2 + x3 + x4 + x5 + x6 + f1 + f2 + f3, data, maxit = 1000, trace = FALSE)),
  effects = {
    fit <- glm(event ~ x1 + x2 + x3 + x4 + x5 + x6 + f1 + f2 + f3, binomial, data)
    marginaleffects::avg_slopes(fit, variables = paste0("x", 1:6))
    for (name in c("f1", "f2", "f3"))
      marginaleffects::avg_predictions(fit, variables = name, hypothesis = ~pairwise)
    show(coef(summary(fit)))
  },
  cor = invisible(suppressWarnings(cor(Filter(is.numeric, data), use = "pairwise")))
)
