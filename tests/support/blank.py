import numpy as np

from sentinel.video.frame import Frame

BLANK = Frame.from_rgb(0, np.zeros((8, 8, 3), np.uint8))
