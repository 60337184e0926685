services:
  cogcade:
    image: cogcade:latest
    platform: linux/amd64
    build:
      context: ../..
