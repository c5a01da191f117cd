from sentinel.simulation.scenes import crowd


def test_a_crowd_shows_every_fold_of_its_signallers():
    scene = crowd(0, people=20, raised=10, signallers=3)
    assert len(scene.truth(0)) == 20
    assert sum(any(actor.posture(3).raised) for actor in scene.actors) == 10
    assert [made.actor for made in scene.signals] == [0, 1, 2]
    for made in scene.signals:
        for fold in made.folds:
            assert fold.released_s < scene.duration_s
            assert scene.visibility(fold.closed_s, made.actor, made.side) == 1
