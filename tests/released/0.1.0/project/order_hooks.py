def setup(spec):
    return {"order": {"size": "Large"}}


def teardown(data, result):
    with open("witness", "a") as witness:
        print("teardown", data["order"]["size"], result["status"], file=witness)
