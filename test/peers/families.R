# Fits each job with glm, MASS::glm.nb or nnet::multinom, and prints the results as JSON.
control <- glm.control(epsilon = 1e-15, maxit = 1000)

fit_one <- function(job, formula, data, theta = NULL) {
  if (job$family == "multinomial")
    return(nnet::multinom(formula, data, weights = w, Hess = TRUE, reltol = 1e-16, maxit = 5000, trace = FALSE))
  family <- switch(job$family,
    "negative-binomial" = MASS::negative.binomial(if (is.null(theta)) 3 else theta, link = job$link),
    gamma = Gamma(job$link),
    get(sub("-", "", job$family))(job$link))
  level <- coef(glm(update(formula, . ~ 1), family, data, weights = w))
  start <- c(level, rep(0, ncol(model.matrix(formula, data)) - 1))
  fit <- glm(formula, family, data, weights = w, start = start, control = control)
  # glm stops on the deviance, which settles long before the coefficients do.
  for (again in 1:25) fit <- glm(formula, family, data, weights = w, start = coef(fit), control = control)
  if (job$family != "negative-binomial" || !is.null(theta)) return(fit)
  eval(bquote(MASS::glm.nb(formula, data, weights = w, start = coef(fit), control = control, link = .(as.name(job$link)))))
}

answer <- function(job) {
  data <- as.data.frame(lapply(job$data, unlist), stringsAsFactors = TRUE)
  if (!job$isWeighted) data$w <- 1
  formula <- as.formula(job$formula)
  fit <- fit_one(job, formula, data)
  is_multinomial <- job$family == "multinomial"
  dispersion <- if (is_multinomial) 1 else summary(fit)$dispersion
  covariance <- if (job$se == "classical") vcov(fit) else if (is_multinomial) {
    X <- model.matrix(formula, data)
    residuals <- (nnet::class.ind(data$kind) - fitted(fit)) * data$w
    scores <- do.call(cbind, lapply(2:ncol(residuals), function(k) X * residuals[, k]))
    sums <- if (job$se == "hc1") scores else rowsum(scores, data$site)
    n <- nrow(X); G <- nrow(sums)
    vcov(fit) %*% crossprod(sums) %*% vcov(fit) * G / (G - 1) * (n - 1) / (n - ncol(scores))
  } else if (job$se == "cluster:site") sandwich::vcovCL(fit, cluster = data$site, type = "HC1")
  else sandwich::vcovHC(fit, type = toupper(job$se))
  without <- fit_one(job, update(formula, . ~ . - g), data, fit$theta)
  list(
    estimates = as.vector(t(coef(fit))), errors = unname(sqrt(diag(covariance))), deviance = deviance(fit),
    logLikelihood = as.numeric(logLik(fit)), theta = if (is.null(fit$theta)) NA else fit$theta,
    ratio = (deviance(without) - deviance(fit)) / dispersion)
}

jobs <- jsonlite::read_json(commandArgs(TRUE)[1])
cat(jsonlite::toJSON(suppressWarnings(lapply(jobs, answer)), auto_unbox = TRUE, digits = NA, na = "null"))
