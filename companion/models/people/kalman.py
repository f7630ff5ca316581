"""A Kalman filter of one coordinate and its rate of change."""

from math import exp

# People stop: without this, somebody last seen in mid-stride would be expected to circle the room.
STOPPING_S = 0.7


class Kalman:
    """Plain floats, since numpy's overhead on 2 x 2 matrices is twenty times the arithmetic."""

    __slots__ = ("covariance", "rate", "rate_variance", "usual_rate_variance", "value", "variance")

    def __init__(self, value: float, error: float, usual_rate: float) -> None:
        self.value, self.variance = value, error**2
        self.rate = self.covariance = 0.0
        self.rate_variance = self.usual_rate_variance = usual_rate**2

    def predict(self, dt: float) -> None:
        kept = exp(-dt / STOPPING_S)
        reach = STOPPING_S * (1.0 - kept)
        self.value += reach * self.rate
        self.rate *= kept
        self.variance += reach * (2.0 * self.covariance + reach * self.rate_variance)
        self.covariance = kept * (self.covariance + reach * self.rate_variance)
        self.rate_variance += (1.0 - kept * kept) * (self.usual_rate_variance - self.rate_variance)

    def correct(self, surprise: float, error: float) -> None:
        """`surprise` is the measurement less the prediction, and `error` its standard deviation."""
        total = self.variance + error * error
        gain, rate_gain = self.variance / total, self.covariance / total
        self.value += gain * surprise
        self.rate += rate_gain * surprise
        self.rate_variance -= rate_gain * self.covariance
        self.variance *= 1.0 - gain
        self.covariance *= 1.0 - gain
