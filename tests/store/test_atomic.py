import pytest

from sentinel.store.atomic import drafting, replacing


@pytest.mark.parametrize("writing", [replacing, drafting])
def test_an_interrupted_write_leaves_only_the_earlier_file(writing, tmp_path):
    (path := tmp_path / "model.onnx").write_text("earlier")

    def write_half():
        with writing(path) as partial:
            partial.write_text("half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_half()
    assert {each.name: each.read_text() for each in tmp_path.iterdir()} == {path.name: "earlier"}


def test_two_drafts_of_one_file_do_not_disturb_each_other(tmp_path):
    path = tmp_path / "new/clip.mp4"
    with drafting(path) as slow:
        slow.write_text("slow")
        with drafting(path) as quick:
            quick.write_text("quick")
    assert path.read_text() == "slow"


def test_a_draft_gets_the_permissions_of_any_new_file(tmp_path):
    (usual := tmp_path / "usual").touch()
    with drafting(path := tmp_path / "model.onnx") as draft:
        draft.touch()
    assert path.stat().st_mode == usual.stat().st_mode
