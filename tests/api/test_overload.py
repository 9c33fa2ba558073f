import socket
import time

from tests.support.servers import ServerThread


def test_past_the_bound_requests_get_503_and_the_server_recovers(make_site, running):
    server = running(ServerThread(make_site(), max_pending=3))
    player = server.player()
    unfinished = b"POST /api/v2/verify HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n\r\n{"
    waiting = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(3)]
    for connection in waiting:
        connection.sendall(unfinished)

    def until(status):
        for _ in range(500):
            if (answer := player.http.get("/me")).status_code == status:
                return answer
            time.sleep(0.01)
        raise AssertionError(f"never {status}")

    turned_away = until(503)
    assert (turned_away.json()["code"], turned_away.headers["Retry-After"]) == ("unavailable", "1")
    assert player.http.get(f"{server.url}/healthz").is_success
    for connection in waiting:
        connection.close()
    assert until(200).json()["id"] == player.id
