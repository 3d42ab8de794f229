"""Flavors, images and key pairs. Nova and Glance give out two to a page here."""

import pytest

from tests.cloud.contents import add_flavor, add_key_pair, upload_image

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def images(plane):
    """The ids of images that are easy to get wrong, by what is odd about them."""
    admin = plane.admin
    ids = {
        "community": upload_image(admin, "community", visibility="community"),
        "hidden": upload_image(admin, "hidden", os_hidden=True),
        "private": upload_image(admin, "private", visibility="private"),
        "nameless": upload_image(admin, None),
        "twin": upload_image(admin, "twin"),
        "other twin": upload_image(admin, "twin"),
    }
    yield ids
    for image in ids.values():
        admin.image.delete_image(image)


@pytest.fixture
def later_pages(plane, operator):
    flavors = [add_flavor(plane.admin, f"size-{n}", id=f"x{n}") for n in range(4)]
    keys = [add_key_pair(operator.account, f"key-{n}") for n in range(4)]
    yield
    for flavor, key in zip(flavors, keys, strict=True):
        plane.admin.compute.delete_flavor(flavor)
        operator.account.compute.delete_keypair(key)


def test_unknown_names_are_all_reported_with_their_lines_and_nothing_is_sent(operator):
    site = ["OvercloudComputeFlavor: big", "ComputeImage: new", "KeyName: mine"]
    operator.write("site.yaml", "\n  ".join(["parameter_defaults:", *site]))
    lines = operator("deploy", "-e", "site.yaml", code=2).err.splitlines()
    flavor, image, key = sorted(line for line in lines if line.startswith("site.yaml"))
    assert flavor == (
        "site.yaml:2: OvercloudComputeFlavor: the cloud has no flavor big. It has: baremetal."
    )
    assert image.startswith("site.yaml:3: ComputeImage: the cloud has no image new. It has: ")
    assert "overcloud-full" in image
    assert key == "site.yaml:4: KeyName: the cloud has no keypair mine. It has: default."
    assert not operator.has_stack()


def test_a_role_without_nodes_may_name_any_flavor(operator):
    result = operator("validate", "--remote", "-P", "OvercloudCephStorageFlavor=big")
    assert result.out == "The inputs are valid.\n"


@pytest.mark.usefixtures("later_pages", "images")
def test_every_page_is_read(operator):
    found = ["OvercloudComputeFlavor=size-3", "OvercloudControllerFlavor=x3", "KeyName=key-3"]
    assert operator.plan(*(f"--parameter={each}" for each in found))["action"] == "create"
    error = operator("plan", "-P", "ComputeImage=new", code=2).err
    assert "overcloud-full" in error
    assert "twin" in error


@pytest.mark.parametrize("kind", ["community", "hidden", "nameless"])
def test_an_image_that_is_found_only_by_its_id(operator, images, kind):
    assert operator.plan("-P", f"ComputeImage={images[kind]}")["action"] == "create"


def test_another_projects_private_image_does_not_exist(operator, images):
    error = operator("plan", "-P", f"ComputeImage={images['private']}", code=2).err
    assert f"the cloud has no image {images['private']}." in error


def test_two_images_of_one_name_are_refused(operator, images):
    error = operator("deploy", "-P", "ComputeImage=twin", code=2).err
    assert "ComputeImage: the cloud has 2 images named twin" in error
    assert images["twin"] in error
    assert images["other twin"] in error
